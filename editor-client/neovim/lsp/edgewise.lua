return {
  cmd = { "edgewise", "serve" },
  filetypes = { "python" },
  root_markers = { { "pyproject.toml", "pytest.ini", "setup.cfg", "setup.py", "tox.ini" }, ".git" },
  init_options = { status = true },
  handlers = {
    ["edgewise/status"] = function(_, status)
      require("edgewise").set_status(status)
    end,
  },
  on_attach = function(client, buffer)
    require("edgewise").attach(client, buffer)
  end,
}
