/** Posts JSON and holds up the page until the reply is there. Only printing needs it: the browser does not wait for a promise. */
export function postBlocking<Reply>(path: string, headers: Record<string, string>, body: unknown): Reply {
  const request = new XMLHttpRequest();
  request.open("POST", path, false);
  for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
  request.send(JSON.stringify(body));
  if (request.status !== 200) throw new Error(request.responseText);
  return JSON.parse(request.responseText);
}
