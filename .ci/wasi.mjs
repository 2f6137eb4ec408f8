// A cargo runner for wasm32-wasip1.
import { readFile } from 'node:fs/promises';
import { WASI } from 'node:wasi';

const args = process.argv.slice(2);
const wasi = new WASI({ version: 'preview1', args, env: process.env });
// Rust's library names thread functions that Debian's wasi-libc lacks. No thread can start.
const ENOTSUP = 58;
const succeed = () => 0;
const fail = () => ENOTSUP;
const env = {
  pthread_attr_init: succeed,
  pthread_attr_setstacksize: succeed,
  pthread_attr_destroy: succeed,
  pthread_create: fail,
  pthread_detach: fail,
  pthread_join: fail,
};
const imports = { ...wasi.getImportObject(), env };
const { instance } = await WebAssembly.instantiate(await readFile(args[0]), imports);
process.exitCode = wasi.start(instance);
