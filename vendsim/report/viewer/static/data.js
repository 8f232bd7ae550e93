// The one way of getting data, from a server or from disk: a script that calls `receive` with gzipped JSON.

function receive(packed) {
  document.currentScript.packed = packed;
}

async function load(address) {
  const packed = await new Promise((resolve, reject) => {
    const script = el("script", { src: address, onload: () => end(resolve), onerror: () => end(reject) });
    const end = (settle) => {
      script.remove();
      settle(script.packed);
    };
    document.head.append(script);
  });
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function rowsOf(columns) {
  const names = Object.keys(columns);
  return (columns[names[0]] ?? []).map((_, index) => {
    const row = {};
    for (const name of names) row[name] = columns[name][index];
    return row;
  });
}
