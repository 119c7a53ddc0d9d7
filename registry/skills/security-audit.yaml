name: security-audit
description: Audit code for vulnerabilities that an attacker can reach, with findings by severity.
tags: [injection, secrets, owasp, 安全审计, 漏洞, セキュリティ監査, 脆弱性, 보안 감사, 취약점]
capability: review_code
tier: premium
inputs:
  input:
    description: what to audit
    default: the change in the material below or, if there is none, the whole project
prompt_template: |-
  Audit the security of: {{input}}

  First work out what the program protects, who can send it input, and where that input enters: requests, files, messages, arguments, CI events. Then follow each entry to where it could do harm:
  - injection into a shell, a query, a template, a page, a path or a deserialiser
  - a missing check of who the caller is, or of whether this record is theirs
  - requests or redirects to an address that the caller chooses
  - secrets in the source, in logs or in error messages
  - weak randomness, home-made cryptography, signatures or certificates left unverified
  - work or memory that a small input can make unbounded
  - CI that runs a stranger's code with secrets, and unsafe defaults

  Report a finding only when you have traced it from the entry to the harm and looked for a guard on the way, in the framework too. Say who can exploit it, with what input, what they gain, and the fix. Give a secret's place, never its value. Do not cite advisories from memory, list general hardening advice, or attack any running system.

  Severity: critical needs no account and gives code execution or everyone's data; high crosses a boundary between users or privileges; medium needs unusual conditions; low has little effect alone.
  In the summary, say what you examined and what you did not.
