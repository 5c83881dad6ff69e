-- Remembers what the server last said of the property in focus.
local M = {}

local line = ""

function M.line()
  return (line:gsub("%%", "%%%%"))
end

function M.set(status)
  if not status or status.focused or status.state == "running" then
    line = status and "Edgewise: " .. status.text or ""
    vim.cmd.redrawstatus()
  end
end

return M
