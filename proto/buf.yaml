version: v2
lint:
  use:
    - STANDARD
    - COMMENTS
  ignore_only:
    # CHAT_OFF is 0, so that a game without chat has no such field in its view or its webhook.
    ENUM_ZERO_VALUE_SUFFIX:
      - liarsdice/v1/view.proto
breaking:
  use:
    - FILE
