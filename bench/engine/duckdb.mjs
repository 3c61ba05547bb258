// Times queries on DuckDB: in memory, on all cores, each prepared once. Reads a request on stdin; see duckdb.go.
import { json } from "node:stream/consumers";
import { DuckDBInstance } from "@duckdb/node-api";

const { schema, files, runs, queries } = await json(process.stdin);
const instance = await DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false" });
const db = await instance.connect();
const quoted = (text) => `'${text.replaceAll("'", "''")}'`;

async function load() {
  const start = performance.now();
  await db.run(schema);
  for (const [table, file] of Object.entries(files)) {
    await db.run(`COPY ${table} FROM ${quoted(file)} (HEADER false, AUTO_DETECT false)`);
  }
  return performance.now() - start;
}

// The clock stops once DuckDB has the whole result, before it is converted for JavaScript.
async function answer(query) {
  const statement = await db.prepare(query);
  const rows = (await statement.runAndReadAll()).getRowsJson();
  const times = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await statement.run();
    times.push(performance.now() - start);
  }
  return { rows, times };
}

const measurement = { load: await load(), answers: [] };
const memory = await db.runAndReadAll("SELECT sum(memory_usage_bytes) / 1e6 FROM duckdb_memory()");
measurement.memory = memory.getRows()[0][0];
for (const query of queries) measurement.answers.push(await answer(query));
console.log(JSON.stringify(measurement));
