// Builds cvlint.vsix, with the bundled client and this checkout's wheel in its dist folder.
import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import process from "node:process";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: ["src/extension.ts"],
  outdir: "dist",
  bundle: true,
  minify: true,
  keepNames: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
const python = process.platform === "win32" ? "py" : "python3";
execFileSync(python, ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir=dist", "../.."], {
  stdio: "inherit",
});
copyFileSync("../../LICENSE", "dist/LICENSE");
await createVSIX({
  packagePath: "cvlint.vsix",
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
