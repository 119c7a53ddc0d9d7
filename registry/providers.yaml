# Who serves models. `relay` is any gateway that is not known by its host.
# auth: bearer, native (the protocol's own key header) or both.
relay:
  name: Any relay (LiteLLM, new-api, a local server)
  protocols: [messages, responses, chat, gemini]
  auth: both
openrouter:
  name: OpenRouter
  base_url: https://openrouter.ai/api
  protocols: [messages, responses, chat]
  auth: bearer
  spelling: vendor_slash_dotted
anthropic:
  name: Anthropic
  base_url: https://api.anthropic.com
  base_url_env: ANTHROPIC_BASE_URL
  key_env: [ANTHROPIC_API_KEY]
  protocols: [messages]
  auth: native
  model_pattern: (^|[/.])claude-|^(haiku|sonnet|opus|fable)$
  models: { economy: claude-haiku-5-5, standard: claude-sonnet-5-6, premium: claude-opus-5-6 }
openai:
  name: OpenAI
  base_url: https://api.openai.com
  base_url_env: OPENAI_BASE_URL
  key_env: [OPENAI_API_KEY, CODEX_API_KEY]
  protocols: [responses, chat]
  auth: bearer
  model_pattern: (^|/)(gpt-\d|o\d($|-)|codex-)
  models: { economy: gpt-6-luna, standard: gpt-6.2-sol, premium: gpt-6.3-astra }
  # A request with more input tokens than this is charged at these multiples.
  long_context: { above: 272000, input: 2, output: 1.5 }
google:
  name: Google
  base_url: https://generativelanguage.googleapis.com
  base_url_env: GOOGLE_GEMINI_BASE_URL
  key_env: [GEMINI_API_KEY]
  protocols: [gemini]
  auth: native
  model_pattern: (^|/)gemini-
  models: { economy: gemini-3.5-flash-lite, standard: gemini-3.8-flash, premium: gemini-4-argon }
