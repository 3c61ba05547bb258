// The dashboard loads this on every page. The tab itself comes from the graft program when it is first opened,
// so the two are always of one version. Its script then registers it in place of this placeholder.
(() => {
  const { React, fetchJSON } = window.__HERMES_PLUGIN_SDK__;
  const RETRY_MS = 6000;

  async function load() {
    const { tab, error } = await fetchJSON("/api/plugins/graft/tab");
    if (error) throw new Error(error);
    const script = document.createElement("script");
    script.textContent = tab;
    document.head.append(script);
    script.remove();
  }

  function Placeholder() {
    const [failure, setFailure] = React.useState();
    React.useEffect(() => {
      const timer = setTimeout(() => load().catch(setFailure), failure ? RETRY_MS : 0);
      return () => clearTimeout(timer);
    }, [failure]);
    return React.createElement("p", { role: "alert" }, failure?.message);
  }

  window.__HERMES_PLUGINS__.register("graft", Placeholder);
})();
