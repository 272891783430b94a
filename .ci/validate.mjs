// Runs the Khronos validator on each file named, and fails on any error or warning.
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import process from "node:process";

/** @typedef {{ severity: number, code: string, message: string, pointer?: string }} Finding */
/** @type {{ validateBytes(bytes: Uint8Array): Promise<{ issues: { messages: Finding[] } }> }} */
const validator = createRequire(import.meta.url)("gltf-validator");

const WARNING = 1;
const files = process.argv.slice(2);
let faults = 0;
for (const file of files) {
  const report = await validator.validateBytes(new Uint8Array(await readFile(file)));
  for (const { code, message, pointer } of report.issues.messages.filter(({ severity }) => severity <= WARNING)) {
    process.stderr.write(`${file}: ${pointer ?? ""} ${code}: ${message}\n`);
    faults += 1;
  }
}
process.stdout.write(`${files.length} files validated, with ${faults} errors and warnings\n`);
process.exitCode = faults > 0 || files.length === 0 ? 1 : 0;
