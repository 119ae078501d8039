// JupyterLab loads an extension from a container with `init` and `get`, which a bundler usually writes.
// This extension imports nothing of JupyterLab's, so these lines stand in for a build step.
// The folder must not be called "static", or browsers would keep its files for a year, through any upgrade.
{
  const plugin = new URL("plugin.js", document.currentScript.src);
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["backprop-course"] = {
    init() {},
    async get() {
      const module = await import(plugin);
      return () => module.default;
    },
  };
}
