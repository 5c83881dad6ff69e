-- Draws a replay's values after their lines, and a sign beside each partly covered decision.
local M = {}

local namespace = vim.api.nvim_create_namespace("edgewise")
-- By file name, so that a file that is opened later gets its share.
local notes, decisions = {}, {}

local function file_name(uri)
  return vim.fn.resolve(vim.uri_to_fname(uri))
end

local function place(buffer, line, mark)
  if line < vim.api.nvim_buf_line_count(buffer) then
    vim.api.nvim_buf_set_extmark(buffer, namespace, line, 0, mark)
  end
end

function M.draw(buffer)
  local name = file_name(vim.uri_from_bufnr(buffer))
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for _, note in ipairs(notes[name] or {}) do
    local text = { { " " .. note.text, "EdgewiseReplay" } }
    -- Ahead of the diagnostics on the same line, which can fill the window.
    place(buffer, note.range["end"].line, { virt_text = text, priority = 1 })
  end
  for _, decision in ipairs(decisions[name] or {}) do
    if decision.status == "partial" then
      local sign = { sign_text = "◐", sign_hl_group = "EdgewisePartial", priority = 9 }
      place(buffer, decision.range.start.line, sign)
    end
  end
end

local function draw_all()
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_is_loaded(buffer) and vim.bo[buffer].buftype == "" then
      M.draw(buffer)
    end
  end
end

function M.show_narration(latest)
  notes = {}
  for _, note in ipairs(latest) do
    local name = file_name(note.uri)
    notes[name] = notes[name] or {}
    table.insert(notes[name], note)
  end
  draw_all()
end

function M.show_coverage(file)
  decisions[file_name(file.uri)] = file.decisions
  draw_all()
end

function M.clear()
  notes, decisions = {}, {}
  draw_all()
end

return M
