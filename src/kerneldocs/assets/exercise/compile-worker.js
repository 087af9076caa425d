// Holds clang for as long as the page lives. Loading it takes seconds; using it does not.

import { compile } from "./compile.js";
import { download, forgetDownloads } from "./download.js";
import { createLlvm } from "./llvm.js";
import { createRewriter } from "./rewrite.js";

let loading = null;

async function loadLlvm({ version, bytes }) {
  let loaded = 0;
  const unpacked = (name) =>
    download(`vendor/clang/${name}.gz`, version, (count, wasKept) => {
      loaded += count;
      postMessage({ progress: Math.min(1, loaded / bytes), wasKept });
    });
  try {
    return createLlvm(
      ...(await Promise.all([
        unpacked("llvm.core.wasm").then(WebAssembly.compile),
        unpacked("llvm-resources.tar"),
      ])),
    );
  } catch (error) {
    await forgetDownloads(version);
    throw error;
  }
}

async function loadEmulator({ emulatorVersion }) {
  const get = async (name) => {
    const response = await fetch(`emulator/${name}?${emulatorVersion}`);
    if (!response.ok) throw new Error(`${response.status} for ${response.url}`);
    return name.endsWith(".json") ? response.json() : new Uint8Array(await response.arrayBuffer());
  };
  const [runtime, platform, grader, rewriter, prelude, headers, unsupported] = await Promise.all(
    [
      "runtime.o",
      "platform_wasm.o",
      "grader.o",
      "rewriter.wasm",
      "prelude.pch",
      "headers.json",
      "unsupported.json",
    ].map(get),
  );
  return {
    objects: { "runtime.o": runtime, "platform.o": platform, "grader.o": grader },
    rewrite: await createRewriter(rewriter),
    prelude,
    headers,
    unsupported,
  };
}

self.onmessage = async ({ data: { id, compiler, main, files, counted } }) => {
  let fault = "could not be loaded";
  try {
    loading ??= Promise.all([loadLlvm(compiler), loadEmulator(compiler)]);
    const [llvm, emulator] = await loading;
    fault = "crashed";
    postMessage({ id, compiling: true });
    postMessage({ id, built: await compile(llvm, emulator, main, files, counted) });
  } catch (error) {
    postMessage({ id, broken: `the compiler ${fault} (${error.message})` });
  }
};
