-- Edits a project through Neovim's own client. scripts/check-neovim starts it.

local PATIENCE = 20000

local function expect(what, actual, expected)
    assert(vim.deep_equal(actual, expected), what .. ": " .. vim.inspect(actual))
    io.stdout:write("ok: ", what, "\n")
end

local function wait_for(what, condition)
    expect(what, vim.wait(PATIENCE, condition, 10), true)
end

local function ask(method, line, byte)
    vim.api.nvim_win_set_cursor(0, { line, byte })
    local parameters = vim.lsp.util.make_position_params()
    local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, parameters, PATIENCE))
    return answer.result
end

local function session()
    vim.cmd("edit src/edited.php")
    local client = vim.lsp.start_client({ cmd = { vim.env.TOOL, "lsp" }, root_dir = vim.fn.getcwd() })
    vim.lsp.buf_attach_client(0, client)

    local typo = "echo '😀', strlne('é');"
    vim.api.nvim_buf_set_lines(0, 0, -1, true, { "<?php", "$money  =  new Acme\\Money();", typo })
    wait_for("a typo is marked", function() return #vim.diagnostic.get(0) == 1 end)
    local marked = vim.diagnostic.get(0)[1]
    expect("the mark is on the name", typo:sub(marked.col + 1, marked.end_col), "strlne")
    vim.api.nvim_buf_set_text(0, 2, marked.col, 2, marked.end_col, { "strlen" })
    wait_for("the mark goes", function() return #vim.diagnostic.get(0) == 0 end)

    expect("hover", ask("hover", 2, 2).contents.value, "```php\nAcme\\Money $money\n```")
    vim.api.nvim_buf_set_lines(0, 3, 3, true, { "$money->pl" })
    expect("completion", ask("completion", 4, 9).items[1].label, "plus")
    vim.api.nvim_buf_set_lines(0, 3, 4, true, {})
    vim.lsp.buf.formatting_sync(nil, PATIENCE)
    expect("formatting", vim.fn.getline(3), "$money = new Acme\\Money();")

    vim.lsp.util.jump_to_location(ask("definition", 3, 20)[1], "utf-16")
    expect("definition", vim.fn.expand("%:.") .. " " .. vim.fn.expand("<cword>"), "vendor/acme/Money.php Money")
    vim.lsp.buf_attach_client(0, client)
    expect("symbols", ask("documentSymbol", 1, 0)[1].children[1].name, "plus")
end

local succeeded, failure = pcall(session)
io.stderr:write(succeeded and "" or failure .. "\n")
vim.cmd(succeeded and "qall!" or "cquit")
