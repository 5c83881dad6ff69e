local M = {}

--- For the statusline: what the server is doing, with `%` escaped.
function M.status()
  return require("edgewise.status").line()
end

--- @param config? vim.lsp.Config Merged over the defaults: `cmd`, `init_options` and so on.
function M.setup(config)
  vim.lsp.config("edgewise", config or {})
  vim.lsp.enable("edgewise")
  local command = require("edgewise.command")
  vim.api.nvim_create_user_command("Edgewise", command.execute, {
    nargs = "+",
    complete = command.complete,
    desc = "Act on the property in focus",
  })
  vim.api.nvim_set_hl(0, "EdgewiseReplay", { link = "LspInlayHint", default = true })
  vim.api.nvim_set_hl(0, "EdgewisePartial", { link = "DiagnosticSignWarn", default = true })
end

return M
