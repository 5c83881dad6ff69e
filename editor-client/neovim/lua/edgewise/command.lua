-- `:Edgewise VERB [WORD]`
local M = {}

local VERBS = vim.split(
  "run stop replay clear shrink pin report summary hypotheses toggle mode restore trust revoke",
  " "
)
local WORDS = {
  toggle = { "counterexample", "definition-error", "incident", "uncovered-edge", "hypothesis" },
  mode = { "cursor", "save", "manual" },
}

local function warn(text)
  vim.notify(text, vim.log.levels.WARN)
end

function M.execute(command)
  local client = vim.lsp.get_clients({ name = "edgewise", bufnr = 0 })[1]
  local verb, word = unpack(command.fargs)
  if not client then
    warn("Edgewise is not attached to this buffer.")
  elseif not vim.list_contains(VERBS, verb) then
    warn("Edgewise knows these: " .. table.concat(VERBS, ", "))
  elseif WORDS[verb] and not vim.list_contains(WORDS[verb], word) then
    warn(("Edgewise %s takes one of these: %s"):format(verb, table.concat(WORDS[verb], ", ")))
  elseif verb == "mode" then
    local when = word == "manual" and { automatic = false } or { automatic = true, runOn = word }
    local settings = { edgewise = when }
    client:notify("workspace/didChangeConfiguration", { settings = settings })
    require("edgewise.cursor").send(client)
  else
    -- For other verbs, the rest of the line is the ID of a property or a witness.
    local id = table.concat(command.fargs, " ", 2)
    local arguments = word and { verb == "toggle" and { kind = word } or id }
    client:exec_cmd({ title = verb, command = "edgewise." .. verb, arguments = arguments })
  end
end

function M.complete(lead, line)
  local verb = line:match("^%S+%s+(%S+)%s")
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, verb and (WORDS[verb] or {}) or VERBS)
end

return M
