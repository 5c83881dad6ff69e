-- Uses the plugin as a person would, and writes what was seen as JSON.
vim.opt.runtimepath:append(vim.env.PLUGIN)
require("edgewise").setup({
  cmd = { vim.env.SERVER, "serve" },
  init_options = { python = vim.env.PYTHON, maxExecutions = 3000, budget = 80 },
})

local seen = {}

local function wait(what, condition)
  assert(vim.wait(90000, condition, 20), what .. " never came. " .. require("edgewise").status())
end

local function marks(buffer, code)
  local found = {}
  for _, mark in ipairs(vim.diagnostic.get(buffer)) do
    if mark.code == code then
      local text = vim.api.nvim_buf_get_text(buffer, mark.lnum, mark.col, mark.end_lnum, mark.end_col, {})
      table.insert(found, text[1])
    end
  end
  return found
end

local function wait_until_idle()
  wait("The campaign's end", function()
    return require("edgewise").status():find("idle") ~= nil
  end)
end

local function move_to(text)
  assert(vim.fn.search("\\V" .. text, "cw") > 0)
  -- A script has no main loop to fire this.
  vim.api.nvim_exec_autocmds("CursorMoved", { buffer = 0 })
end

vim.fn.inputlist = function(lines)
  seen.question = lines
  return 2
end

vim.cmd.edit("test_fees.py")
local test = vim.api.nvim_get_current_buf()
wait("A lens", function()
  return #vim.lsp.codelens.get({ bufnr = test }) > 0
end)
seen.lenses = vim.tbl_map(function(found)
  return found.lens.command.title
end, vim.lsp.codelens.get({ bufnr = test }))

move_to("assert")
wait_until_idle()
seen.counterexample = marks(test, "counterexample")

vim.cmd.edit("fees.py")
local source = vim.api.nvim_get_current_buf()
wait("The uncovered edge", function()
  return #marks(source, "uncovered-edge") > 0
end)
seen.uncovered = marks(source, "uncovered-edge")

move_to("raise")
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return vim.startswith(action.title, "Pin the counterexample")
  end,
})
wait("The pin", function()
  return vim.bo[test].modified
end)
seen.test = vim.api.nvim_buf_get_lines(test, 0, -1, true)
wait("The counterexample again", function()
  return require("edgewise").status():find("idle") and #marks(test, "counterexample") > 0
end)

vim.cmd.Edgewise("toggle uncovered-edge")
wait("The switch", function()
  return #marks(source, "uncovered-edge") == 0
end)

vim.api.nvim_set_current_line("        return 0")
wait("The fix's effect", function()
  return #marks(test, "counterexample") == 0
end)
wait_until_idle()
seen.status_after_fix = require("edgewise").status()

vim.fn.writefile({ vim.json.encode(seen) }, vim.env.SEEN)
