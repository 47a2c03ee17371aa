// The worker. Go's wasm_exec.js stands before this, and web/worker defines openPlans and redactPlans.
// Each message gets any number of {progress}, and then one {reply} or one {crash}.

async function start({ program }) {
  const unpacked = new Blob([program]).stream().pipeThrough(new DecompressionStream("gzip"));
  const go = new Go();
  const { instance } = await WebAssembly.instantiate(await new Response(unpacked).arrayBuffer(), go.importObject);
  go.run(instance); // it returns once the functions are defined, and ends only if the program dies
  return {};
}

async function open({ files, passphrase }) {
  const read = [], diagnostics = [];
  for (const file of files) {
    try {
      read.push({ name: file.name, data: new Uint8Array(await file.arrayBuffer()) });
    } catch (error) {
      const text = `error: ${file.name}: the browser cannot read it: ${error.message} [read-failed]\n` +
        "  hint: if it is a folder, choose the plans in it, or a zip of it\n";
      diagnostics.push({ code: "read-failed", severity: "error", text });
    }
  }
  // A report on the rest would not know that it is incomplete.
  if (diagnostics.length > 0) return { diagnostics };
  return openPlans({ files: read, passphrase, progress: (done, total) => postMessage({ progress: { done, total } }) });
}

const actions = { start, open, redact: (request) => redactPlans(request) };

onmessage = async ({ data: request }) => {
  try {
    const reply = await actions[request.action](request);
    if (!reply) throw new Error("the program ended, most likely for want of memory");
    postMessage({ reply }, reply.data ? [reply.data.buffer] : []);
  } catch (error) {
    postMessage({ crash: error.message });
  }
};
