// Turns the wasm module's table of constants and struct layouts (src/wasm/abi.c) into TypeScript.

/** For each scalar type of the table: its TypeScript type, its size, and the code that reads and writes it. */
const SCALARS = {
  i32: describeNumber('Int32', 4),
  u32: describeNumber('Uint32', 4),
  f32: describeNumber('Float32', 4),
  f64: describeNumber('Float64', 8),
  u64: {
    type: 'number',
    size: 8,
    read: (address) => `Number(heap.getBigUint64(${address}, true))`,
    write: (address, value) => `heap.setBigUint64(${address}, BigInt(${value}), true)`,
  },
  bool: {
    type: 'boolean',
    size: 1,
    read: (address) => `heap.getUint8(${address}) !== 0`,
    write: (address, value) => `heap.setUint8(${address}, ${value} ? 1 : 0)`,
  },
};

function describeNumber(accessor, size) {
  return {
    type: 'number',
    size,
    read: (address) => `heap.get${accessor}(${address}, true)`,
    write: (address, value) => `heap.set${accessor}(${address}, ${value}, true)`,
  };
}

function describeStruct(name, size) {
  return {
    type: name,
    size,
    read: (address) => `${name}.read(heap, ${address})`,
    write: (address, value) => `${name}.write(heap, ${address}, ${value})`,
  };
}

/** Returns the exports of a new instance, for reading its tables. That calls no import, so every import is a stub. */
export function instantiateWithStubs(wasmBytes) {
  const module = new WebAssembly.Module(wasmBytes);
  const imports = {};
  for (const entry of WebAssembly.Module.imports(module)) (imports[entry.module] ??= {})[entry.name] = () => 0;
  const { exports } = new WebAssembly.Instance(module, imports);
  exports._initialize();
  return exports;
}

function readEntries(wasmBytes) {
  const exports = instantiateWithStubs(wasmBytes);
  const entries = [];
  for (let address; (address = exports.sward_web_get_abi_entry(entries.length));) {
    const bytes = Buffer.from(exports.memory.buffer, address);
    entries.push(JSON.parse(bytes.toString('utf8', 0, bytes.indexOf(0))));
  }
  return entries;
}

/** Returns a member's declaration, the expression that reads it and the statement that writes it. */
function generateMember({ name, value: offset, length }, element) {
  const address = `address + ${offset}`;
  if (length === 1) {
    return {
      declaration: `${name}: ${element.type};`,
      read: `${name}: ${element.read(address)},`,
      write: `${element.write(address, `value.${name}`)};`,
    };
  }
  const elements = Array.from({ length }, (_, index) => element.read(`address + ${offset + index * element.size}`));
  const writeElement = element.write(`${address} + index * ${element.size}`, `value.${name}[index]`);
  return {
    declaration: `${name}: ${element.type}[];`,
    read: `${name}: [${elements.join(', ')}],`,
    write: `for (let index = 0; index < ${length}; index++) ${writeElement};`,
  };
}

function generateStruct({ name, size, members }) {
  const join = (part, indent) => members.map((member) => ' '.repeat(indent) + member[part]).join('\n');
  return `export interface ${name} {
${join('declaration', 2)}
}
export const ${name}: Codec<${name}> = {
  size: ${size},
  read: (heap, address) => ({
${join('read', 4)}
  }),
  write(heap, address, value) {
${join('write', 4)}
  },
};`;
}

/** Returns a TypeScript module with each constant, and with an interface and a `Codec` for each struct. */
export function generateAbi(wasmBytes) {
  const types = { ...SCALARS };
  const constants = [];
  const structs = [];
  for (const entry of readEntries(wasmBytes)) {
    if (entry.kind === 'constant') {
      constants.push(`export const ${entry.name} = ${entry.value};`);
    } else if (entry.kind === 'struct') {
      types[entry.name] = describeStruct(entry.name, entry.value);
      structs.push({ name: entry.name, size: entry.value, members: [] });
    } else {
      structs.at(-1).members.push(generateMember(entry, types[entry.type]));
    }
  }
  return `/** Reads and writes one C type, of \`size\` bytes, in the module's memory. */
export interface Codec<Value> {
  readonly size: number;
  read(heap: DataView, address: number): Value;
  write(heap: DataView, address: number, value: Value): void;
}
export const MAX_STRUCT_BYTES = ${Math.max(...structs.map(({ size }) => size))};
${[...constants, ...structs.map(generateStruct)].join('\n')}
`;
}
