// Dollars over days, drawn by uPlot. A drag zooms in, and a double click zooms out.

const AXIS_WIDTH = 72;
const RIGHT_MARGIN = 14;
const DOUBLE_CLICK_MILLISECONDS = 350;
const TIP_GAP = 14;
const ink = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const faded = (colour, share) =>
  colour +
  Math.round(share * 255)
    .toString(16)
    .padStart(2, "0");

// The darkest of the plots' colours would be lost on a dark page.
function legible(colour) {
  const parts = colour.match(/\w\w/g).map((pair) => parseInt(pair, 16));
  const brightness = 0.3 * parts[0] + 0.59 * parts[1] + 0.11 * parts[2];
  if (brightness > 75 || !matchMedia("(prefers-color-scheme: dark)").matches) return colour;
  const white = 0.85 - brightness / 130;
  return `#${parts.map((part) => Math.round(part + white * (255 - part)).toString(16)).join("")}`;
}

class Chart {
  constructor(height, label) {
    this.tip = el("div.tip", { hidden: "" });
    this.node = el("div.chart", { style: { height: `${height}px` }, role: "img", "aria-label": label }, this.tip);
    this.height = height;
    this.watcher = new ResizeObserver(() => this.plot?.setSize(this.size()));
    this.watcher.observe(this.node);
  }

  // Each line is uPlot's settings for a series, with its `values` from day 1. `describe` gives a day's tooltip.
  draw({ days, lines, bands = [], describe, onPick, onZoom, paint }) {
    const xs = Array.from({ length: days }, (_, index) => index + 1);
    const axis = { stroke: ink("soft"), font: "12px system-ui, sans-serif", ticks: { show: false }, gap: 7 };
    const settings = {
      ...this.size(),
      padding: [12, RIGHT_MARGIN, 0, 0],
      pxAlign: 0,
      legend: { show: false },
      cursor: { y: false, points: { show: false }, drag: { dist: 8 } },
      scales: { x: { time: false, range: (_, first, last) => [first - 0.5, last + 0.5] }, y: { range: moneyRange } },
      axes: [
        {
          ...axis,
          size: 28,
          grid: { show: false },
          incrs: [1, 2, 5, 10, 20, 25, 50, 100, 200, 500, 1000, 5000],
          space: 64,
          values: dayLabels,
        },
        { ...axis, size: AXIS_WIDTH, grid: { stroke: ink("grid"), width: 1 }, space: 44, values: moneyLabels },
      ],
      series: [
        {},
        ...lines.map(({ values, ...line }) => ({
          points: { show: values.length === 1 && line.width > 0, fill: line.stroke },
          ...line,
        })),
      ],
      bands,
      hooks: {
        drawAxes: paint ? [paint] : [],
        setCursor: [(plot) => this.point(plot, describe)],
        setScale: [(plot, scale) => scale === "x" && this.zoomed(plot.scales.x, days, onZoom)],
      },
    };
    const zoom = this.zoom;
    this.plot?.destroy();
    this.plot = new uPlot(
      settings,
      [xs, ...lines.map((line) => xs.map((day) => line.values[day - 1] ?? null))],
      this.node,
    );
    if (zoom) this.plot.setScale("x", zoom);
    if (onPick) this.plot.over.onclick = (event) => this.pick(event, days, onPick);
    this.node.classList.toggle("pickable", Boolean(onPick));
  }

  // Only once it is clear that no second click follows.
  pick(event, days, onPick) {
    const day = this.dayAt(event.clientX - this.plot.over.getBoundingClientRect().left, days);
    const isSecond = event.detail > 1 || event.timeStamp - this.clickedAt < DOUBLE_CLICK_MILLISECONDS;
    this.clickedAt = event.timeStamp;
    clearTimeout(this.picking);
    if (!isSecond) this.picking = setTimeout(() => onPick(day), DOUBLE_CLICK_MILLISECONDS);
  }

  close() {
    clearTimeout(this.picking);
    this.watcher.disconnect();
    this.plot?.destroy();
  }

  size() {
    return { width: Math.max(this.node.clientWidth, 200), height: this.height };
  }

  dayAt(left, days) {
    return Math.min(days, Math.max(1, Math.round(this.plot.posToVal(left, "x"))));
  }

  zoomed({ min, max }, days, onZoom) {
    this.zoom = min > 1 || max < days ? { min, max } : null;
    onZoom?.(min, max);
  }

  point(plot, describe) {
    const { left, idx } = plot.cursor;
    this.tip.hidden = !present(idx) || left < 0;
    if (this.tip.hidden) return;
    this.tip.replaceChildren(el("div", el("b", `Day ${idx + 1}`), describe(idx + 1)));
    const beside = left > plot.over.clientWidth / 2 ? left - this.tip.offsetWidth - TIP_GAP : left + TIP_GAP;
    const furthest = this.node.clientWidth - this.tip.offsetWidth;
    this.tip.style.left = `${Math.max(0, Math.min(furthest, AXIS_WIDTH + beside))}px`;
  }
}

const tipLine = (colour, name, value) => el("p", dot(colour), el("span", name), el("b", value));
const dayLabels = (_, days) => days.map((day, index) => (index ? number(day) : `Day ${number(day)}`));
const moneyLabels = (_, ticks) =>
  ticks.map((tick) => (ticks.every(Number.isInteger) ? ROUND : EXACT).format(tick || 0));

function moneyRange(_, low, high) {
  const room = (high - low || 100) * 0.05;
  // From zero, unless that would flatten the curves.
  const floor = low > high / 2 ? low - room : Math.min(0, low - room / 2);
  return present(low) ? [floor, high + room] : [0, 100];
}

function shade(plot, firstDay, lastDay, colour) {
  const { left, top, width, height } = plot.bbox;
  const from = Math.max(left, plot.valToPos(firstDay - 0.5, "x", true));
  const to = Math.min(left + width, plot.valToPos(lastDay + 0.5, "x", true));
  if (to <= from) return;
  plot.ctx.save();
  plot.ctx.fillStyle = colour;
  plot.ctx.fillRect(from, top, Math.max(to - from, 2 * devicePixelRatio), height);
  plot.ctx.restore();
}
