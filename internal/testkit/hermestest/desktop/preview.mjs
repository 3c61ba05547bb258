// ctx.preview as Hermes documents it, bound to another tab of the same Chromium.

/** What a test sets and reads. The user gives `answer` when asked; with none, the dialog stays open. */
export const browser = { docked: true, answer: "allow", asked: [], calls: 0, injections: 0 };

const decisions = new Map();

async function inPage(code) {
  const response = await fetch("/execute", { method: "POST", body: code });
  if (!response.ok) throw new Error("Script failed to execute");
  return response.json();
}

async function ask(origin) {
  browser.asked.push(origin);
  while (!browser.answer) await new Promise((resolve) => setTimeout(resolve, 20));
  return browser.answer === "allow";
}

export function previewFor(plugin) {
  const declared = plugin.capabilities?.includes("preview.executeJavaScript");
  return {
    isAvailable: () => declared && browser.docked,
    async executeJavaScript(code) {
      browser.calls++;
      if (typeof code !== "string") throw new Error("executeJavaScript requires a string");
      if (!declared) throw new Error(`${plugin.name} did not declare preview.executeJavaScript`);
      if (!browser.docked) throw new Error("No preview page is open.");
      const origin = await inPage("location.origin");
      if (!/^https?:/.test(origin)) throw new Error("Preview scripts run only on a web page");
      if (!decisions.has(origin)) decisions.set(origin, ask(origin));
      if (!(await decisions.get(origin))) throw new Error(`${plugin.name} is not allowed to run scripts on ${origin}.`);
      if (code.includes("GRAFT_BOOT")) browser.injections++;
      return inPage(`if (location.origin !== ${JSON.stringify(origin)}) throw new Error("moved");\n${code}`);
    },
  };
}
