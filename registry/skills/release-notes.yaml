name: release-notes
description: Write release notes from the commits since the last tag.
tags: [changelog, version, 发布说明, 更新日志, リリースノート, 変更履歴, 릴리스 노트]
capability: analyze
tier: standard
inputs:
  input:
    description: anything else to take into account
    default: ""
  since:
    description: the tag or commit of the previous release
    default: the latest tag before HEAD (the first commit, if there is no tag)
  audience:
    description: who reads the notes
    default: people who use the project
prompt_template: |-
  Write release notes for {{audience}}, covering the commits after {{since}}, up to HEAD.

  Use the log in the material below if there is one, else read it with git. Where a commit's subject does not say what a user would notice, read its diff. If you cannot read the history, or a shallow clone cuts it short, say only that: never guess at changes.

  Follow the form of the project's changelog if it has one. Otherwise use these headings, leaving out empty ones: Breaking changes, Security, Added, Changed, Fixed.

  - One line for each change that the reader would notice, the most important first, saying what they can now do or what no longer goes wrong.
  - Join the commits of one change. Leave out refactoring, tests, CI, and whatever was added and then reverted or repaired within this release.
  - Look in the diffs for breaking changes that no message declares: a removed or renamed option, a new default, a higher minimum version. Give each its upgrade step.
  - Keep the issue and pull request numbers that the commits give. Invent no number, version, date or measurement.

  Answer with the notes alone, in Markdown.

  {{input}}
