return {
  cmd = { "edgewise", "serve" },
  filetypes = { "python", "javascript", "javascriptreact", "typescript", "typescriptreact" },
  root_markers = {
    { "pyproject.toml", "pytest.ini", "setup.cfg", "setup.py", "tox.ini", "package.json" },
    ".git",
  },
  init_options = { status = true, coverage = true, narration = "client" },
  handlers = {
    ["edgewise/status"] = function(_, status)
      require("edgewise.status").set(status)
    end,
    ["edgewise/coverage"] = function(_, file)
      require("edgewise.overlays").show_coverage(file)
    end,
    ["edgewise/narration"] = function(_, narration)
      require("edgewise.overlays").show_narration(narration.notes)
    end,
  },
  on_attach = function(client, buffer)
    require("edgewise.cursor").report(client, buffer)
    require("edgewise.overlays").draw(buffer)
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  end,
  on_exit = vim.schedule_wrap(function()
    require("edgewise.status").set(nil)
    require("edgewise.overlays").clear()
  end),
}
