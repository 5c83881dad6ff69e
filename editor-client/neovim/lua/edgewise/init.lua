-- Starts the Edgewise server, tells it where the cursor is, and shows its lenses.
local M = {}

local VERBS = { "run", "stop", "replay", "shrink", "pin", "toggle", "restore", "trust", "revoke" }
local KINDS = { "counterexample", "definition-error", "incident", "uncovered-edge", "hypothesis" }

local status_line = ""

--- For the statusline: what the server is doing, with `%` escaped.
function M.status()
  return (status_line:gsub("%%", "%%%%"))
end

function M.set_status(status)
  status_line = "Edgewise: " .. status.text
  vim.cmd.redrawstatus()
end

function M.attach(client, buffer)
  local function report_cursor()
    if vim.api.nvim_get_current_buf() == buffer and not client:is_stopped() then
      client:notify("edgewise/focus", vim.lsp.util.make_position_params(0, client.offset_encoding))
    end
  end

  vim.api.nvim_create_autocmd({ "CursorMoved", "CursorMovedI", "BufEnter" }, {
    group = vim.api.nvim_create_augroup("edgewise." .. buffer, {}),
    buffer = buffer,
    callback = report_cursor,
  })
  report_cursor()
  vim.lsp.codelens.enable(true, { bufnr = buffer })
end

local function execute(command)
  local client = vim.lsp.get_clients({ name = "edgewise", bufnr = 0 })[1]
  if not client then
    return vim.notify("Edgewise is not attached to this buffer.", vim.log.levels.WARN)
  end
  local verb, kind = unpack(command.fargs)
  local arguments = kind and { { kind = kind } } or nil
  client:exec_cmd({ title = verb, command = "edgewise." .. verb, arguments = arguments })
end

local function complete(lead, line)
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, line:match("toggle%s") and KINDS or VERBS)
end

--- @param config? vim.lsp.Config Merged over the defaults: `cmd`, `init_options` and so on.
function M.setup(config)
  vim.lsp.config("edgewise", config or {})
  vim.lsp.enable("edgewise")
  vim.api.nvim_create_user_command("Edgewise", execute, { nargs = "+", complete = complete })
end

return M
