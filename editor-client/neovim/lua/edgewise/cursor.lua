-- Tells the server where the cursor is, which Neovim does not do by itself.
local M = {}

function M.send(client)
  client:notify("edgewise/focus", vim.lsp.util.make_position_params(0, client.offset_encoding))
end

function M.report(client, buffer)
  local function send()
    if vim.api.nvim_get_current_buf() == buffer and not client:is_stopped() then
      M.send(client)
    end
  end

  vim.api.nvim_create_autocmd({ "CursorMoved", "CursorMovedI", "BufEnter" }, {
    group = vim.api.nvim_create_augroup("edgewise." .. buffer, {}),
    buffer = buffer,
    callback = send,
  })
  send()
end

return M
