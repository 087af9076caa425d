// Compiles, once and under Node.js, all that is the same for every program: the emulator's runtime,
// its rewriter, the grader and the headers that each program starts with.
// browser_files.py lays out the folder for it.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

import { CHECKED, CLANG, CXX_HEADERS, linking, PREPROCESS } from "./commands.js";
import { createLlvm, decode } from "./llvm.js";
import { createRewriter } from "./rewrite.js";

const unpacked = (name) => new Uint8Array(gunzipSync(readFileSync(`vendor/clang/${name}.gz`)));
const llvm = createLlvm(
  await WebAssembly.compile(unpacked("llvm.core.wasm")),
  unpacked("llvm-resources.tar"),
);
const make = async (command, files) => (await llvm(command, files)).made;

const filesIn = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    return entry.isDirectory() ? filesIn(path) : [[path, readFileSync(path, "utf8")]];
  });
const headers = Object.fromEntries(filesIn("include"));

for (const [folder, name] of [
  ["runtime", "runtime"],
  ["runtime", "platform_wasm"],
  ["grader", "grader"],
]) {
  const flags = ["-std=c++17", "-O2", "-fno-rtti", "-Wall", "-isystem", "include", ...CXX_HEADERS];
  const sources = { ...headers, ...Object.fromEntries(filesIn(folder)) };
  writeFileSync(
    `emulator/${name}.o`,
    await make([...CLANG, ...flags, "-emit-obj", `${folder}/${name}.cpp`], sources),
  );
}

const rewriterObject = await make(
  [...CLANG, "-std=c++17", "-O1", ...CXX_HEADERS, "-emit-obj", "rewriter/main.cpp"],
  Object.fromEntries(filesIn("rewriter")),
);
const rewriter = await make(linking(["main.o"]), { "main.o": rewriterObject });
writeFileSync("emulator/rewriter.wasm", rewriter);
const rewrite = await createRewriter(rewriter);

const withPrelude = {
  ...headers,
  "prelude.cpp": "#include <cuda_runtime.h>\n#include <kd_cases/harness.h>\n",
};
const preprocessed = await make([...PREPROCESS, "prelude.cpp"], withPrelude);
const expanded = decode(preprocessed);
const precompiled = await make(
  [
    ...CHECKED,
    "-emit-pch",
    "-fmodules-embed-all-files",
    "-fpch-instantiate-templates",
    "-x",
    "c++-cpp-output",
    "prelude",
  ],
  { prelude: (await rewrite(preprocessed)).text },
);
writeFileSync("emulator/prelude.pch", precompiled);

// Include guards are among the macros, but `#pragma once` is not: such headers must now be empty.
for (const [path, text] of Object.entries(headers)) {
  if (text.includes("#pragma once") && expanded.includes(`${path}"`)) headers[path] = "";
}
headers["include/prelude-macros.h"] = decode(
  await make([...PREPROCESS, "-dM", "prelude.cpp"], withPrelude),
);
writeFileSync("emulator/headers.json", JSON.stringify(headers));
