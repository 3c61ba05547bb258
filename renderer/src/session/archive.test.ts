import assert from "node:assert/strict";
import { test } from "node:test";
import { archiveIn } from "./archive";

const headers = { "Content-Disposition": "attachment; filename*=UTF-8''7%20Caf%C3%A9''s.zip" };
const start = "PK\x03\x04 a file\n{}\n";

test("only an archive with its end is saved", async () => {
  const whole = await archiveIn(new Response(`${start}PK\x05\x06${"\0".repeat(18)}`, { headers }));
  assert.equal(whole.streamed?.name, "7 Café''s.zip");

  const broken = new ReadableStream({ pull: (stream) => stream.error(new Error("reset")) });
  for (const body of [start, `${start}{}`, `${start}7`, "", broken]) {
    const cut = await archiveIn(new Response(body, { headers }));
    assert.deepEqual([cut.streamed, cut.error?.includes("cut short")], [undefined, true]);
  }
  const explained = await archiveIn(new Response(`${start}{"error": "a.pdf is missing"}`, { headers }));
  assert.deepEqual(explained, { error: "a.pdf is missing" });
});
