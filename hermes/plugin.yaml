name: graft
version: 0.2.0
description: Ask for a feature in chat and get it inside Kanboard or Redmine. Runs the local graft program, which calls only the apps and sources that you set up.
requires_hermes: ">=0.20.2"
tags: [kanboard, redmine, dashboards, project-management]
provides_tools:
  - graft_capabilities
  - graft_data
  - graft_publish
  - graft_show
  - graft_list
  - graft_propose
  - graft_reviews
  - graft_inbox
  - graft_manage
  - graft_problem_report
config_schema:
  kanboard_url:
    type: str
    label: Kanboard address
    description: As in your browser, such as https://kanboard.example.com. Plain http only for localhost.
  kanboard_user:
    type: str
    label: Kanboard username
    description: The name you log in with.
  kanboard_token:
    type: str
    secret: true # the same as "type: secret", of which Hermes 0.20 warns
    env: GRAFT_KANBOARD_TOKEN
    label: Kanboard API token
    description: In Kanboard, under My profile, then API.
  kanboard_reader_token:
    type: str
    secret: true
    env: GRAFT_KANBOARD_READER_TOKEN
    label: Kanboard reader token (optional)
    description: The application token, under Settings, then API. It makes reading much faster. Graft only reads with it, but whoever has it can read, change and delete everything in Kanboard, and take over any account.
  redmine_url:
    type: str
    label: Redmine address
    description: As in your browser, such as https://redmine.example.com. Set up Kanboard, Redmine or both.
  redmine_token:
    type: str
    secret: true
    env: GRAFT_REDMINE_TOKEN
    label: Redmine API key
    description: In Redmine, under My account, then API access key.
  redmine_zone:
    type: str
    label: Your time zone in Redmine
    description: Such as Europe/Berlin. Needed only if it is not this machine's.
  redmine_language:
    type: str
    label: Your language in Redmine
    description: Such as de, for the notices of watches. Leave it empty for English.
  redmine_ca_file:
    type: str
    label: Redmine's certificate authority file
    description: Only if your Redmine's certificate is privately signed.
  graft_binary:
    type: str
    label: Path of the graft program
    description: Needed only if graft is not on the PATH, in ~/.local/bin or in ~/go/bin.
  done_columns:
    type: str
    label: Columns that mean done
    description: Names, separated by commas. Leave it empty for the usual names, in any of Kanboard's languages.
  auth_header:
    type: str
    label: API authentication header
    description: Only if your Kanboard sets API_AUTHENTICATION_HEADER.
  ca_file:
    type: str
    label: Certificate authority file
    description: Only if your Kanboard's certificate is privately signed.
  read_hermes:
    type: bool
    default: false
    label: Let features read this profile's activity
    description: Conversations, jobs, goals and usage, read-only, for the duty board.
  hermes_owner:
    type: str
    label: Your user ids on messaging platforms
    description: Such as discord:1234, separated by commas. Other people's text is then withheld.
  operators:
    type: str
    label: Who may confirm where Hermes has a sign-in
    description: Such as basic:dana, separated by commas. Graft's tab tells each person their id. Everyone else can only look and propose.
