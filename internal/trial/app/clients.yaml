# How each client is started. What it does to a definition is learned by running it, and is written nowhere.
claude-code:
  install: npm install -g @anthropic-ai/claude-code
  command: [claude, -p, --no-session-persistence, --strict-mcp-config, --mcp-config, "{home}/mcp.json", "--allowedTools={allowed}"]
  model_args: [--model, "{model}"]
  env:
    CLAUDE_CONFIG_DIR: "{home}/.claude"
    ANTHROPIC_BASE_URL: "{url}"
    ANTHROPIC_API_KEY: "{key}"
    DISABLE_TELEMETRY: 1
    DISABLE_ERROR_REPORTING: 1
    DISABLE_AUTOUPDATER: 1
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: 1
  each_server:
    servers: '"{server}": {"type": "http", "url": "{mcp}"}'
    allowed: mcp__{server}
  files:
    mcp.json: '{"mcpServers": {{servers}}}'
  tool_name: mcp__{server}__{tool}
  search: {tool: ToolSearch, for_all: '{"query": "select:{names}", "max_results": {count}}'}

codex:
  install: npm install -g @openai/codex
  command: [codex, exec, --skip-git-repo-check, --ephemeral, --sandbox, read-only]
  model_args: [-m, "{model}"]
  plain_model: gpt-5.5
  env:
    CODEX_HOME: "{home}/.codex"
    TOOLTRIAL_KEY: "{key}"
  each_server:
    servers: '{server} = {url = "{mcp}", required = true, startup_timeout_sec = 60, default_tools_approval_mode = "approve"}'
  files:
    .codex/config.toml: |
      model_provider = "tooltrial"
      check_for_update_on_startup = false
      analytics.enabled = false
      feedback.enabled = false
      model_providers.tooltrial = {name = "tooltrial", base_url = "{url}/v1", env_key = "TOOLTRIAL_KEY", wire_api = "responses"}
      mcp_servers = {{servers}}
  namespace: mcp__{server}
  tool_name: "{tool}"
  search: {tool: tool_search, for_all: '{"query": "{namespaces}", "limit": {count}}'}
  script: {tool: exec, for_all: 'text(ALL_TOOLS.map(t => t.name + "\n" + t.description).join("\n"))'}

gemini-cli:
  install: npm install -g @google/gemini-cli
  command: [gemini, --skip-trust]
  model_args: [-m, "{model}"]
  default_model: gemini-3.8-flash
  env:
    GEMINI_CLI_HOME: "{home}"
    GOOGLE_GEMINI_BASE_URL: "{url}"
    GEMINI_API_KEY: "{key}"
    GEMINI_TELEMETRY_ENABLED: false
  each_server:
    servers: '"{server}": {"httpUrl": "{mcp}", "trust": true}'
  files:
    .gemini/settings.json: |
      {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false},
       "general": {"enableAutoUpdate": false}, "mcpServers": {{servers}}}
  tool_name: mcp_{server}_{tool}

opencode:
  install: npm install -g opencode-ai
  command: [opencode, run, --title, trial]
  model_args: [-m, "tooltrial/{model}"]
  default_model: model
  env:
    XDG_CONFIG_HOME: "{home}/config"
    XDG_DATA_HOME: "{home}/data"
    XDG_CACHE_HOME: "{home}/cache"
    XDG_STATE_HOME: "{home}/state"
    OPENCODE_DISABLE_AUTOUPDATE: 1
    OPENCODE_DISABLE_MODELS_FETCH: 1
    OPENCODE_DISABLE_LSP_DOWNLOAD: 1
    OPENCODE_DISABLE_DEFAULT_PLUGINS: 1
    OPENCODE_CONFIG_CONTENT: |
      {"share": "disabled", "permission": {"bash": "ask", "edit": "ask", "webfetch": "ask"}, "mcp": {{servers}},
       "provider": {"tooltrial": {"npm": "@ai-sdk/{sdk}", "options": {"baseURL": "{url}/{path}", "apiKey": "{key}"},
       "models": {"{model}": {}}}}}
  each_server:
    servers: '"{server}": {"type": "remote", "url": "{mcp}", "oauth": false, "timeout": 60000}'
  each_api:
    chat: {sdk: openai-compatible, path: v1}
    responses: {sdk: openai, path: v1}
    anthropic: {sdk: anthropic, path: v1}
    gemini: {sdk: google, path: v1beta}
  tool_name: "{server}_{tool}"
