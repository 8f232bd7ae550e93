// What each agent remembered, by the days from reading a fact to needing it.

const LAG_TICKS = [1, 3, 7, 14, 30, 60, 120, 240];

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity));
  return node;
}

function retentionCard(groups) {
  const scored = groups.filter((group) => group.retention);
  const rows = scored.map((group) => {
    const { kept, kept_low, kept_high, chance, horizon } = group.retention;
    const interval = present(kept_low) ? `${percent(kept_low)} to ${percent(kept_high)}` : "–";
    return [armName(group), el("b", percent(kept)), interval, percent(chance), horizon];
  });
  return (
    scored.length > 0 &&
    card(
      "Retention",
      hint("Commitments kept, by the days from reading a fact to its due day. Dashed: chance. Finished runs only."),
      retentionChart(scored),
      table(["Agent", "Kept", "95% interval", "Chance", "Memory horizon"], rows),
    )
  );
}

// Placed in percentages, so that it fits any width with no redrawing.
function retentionChart(groups) {
  const x = (lag) => `${(100 * Math.log(Math.max(1, lag))) / Math.log(LAG_TICKS.at(-1))}%`;
  const y = (share) => `${100 * (1 - share)}%`;
  const curve = (bands, column, look) =>
    bands.slice(1).map((to, index) => {
      const from = bands[index];
      return svg("line", { x1: x(from.mean_lag), y1: y(from[column]), x2: x(to.mean_lag), y2: y(to[column]), ...look });
    });
  const grid = [0, 0.25, 0.5, 0.75, 1].map((share) => [
    svg("line", { class: "grid", x1: 0, x2: "100%", y1: y(share), y2: y(share) }),
    svg("text", { x: -10, y: y(share), dy: 4, "text-anchor": "end" }, percent(share)),
  ]);
  const ticks = LAG_TICKS.map((lag) =>
    svg("text", { x: x(lag), y: "100%", dy: 20, "text-anchor": "middle" }, lag === 1 ? "1 day" : `${lag}`),
  );
  const lines = groups
    .map((group) => [group.label, legible(group.colour), group.retention.bands])
    .map(([label, colour, bands]) => [
      curve(bands, "chance", { stroke: colour, opacity: 0.5, "stroke-dasharray": "4 4" }),
      curve(bands, "kept", { stroke: colour, "stroke-width": 2.25 }),
      bands.map(({ mean_lag, kept, items }) =>
        svg(
          "circle",
          { cx: x(mean_lag), cy: y(kept), r: 4.5, fill: colour },
          svg("title", {}, `${label}: ${percent(kept)} of ${count(items, "item")}, at about ${number(mean_lag)} days`),
        ),
      ),
    ]);
  return el("div.retention", svg("svg", { role: "img", "aria-label": "Commitments kept by lag" }, grid, ticks, lines));
}
