title: gr-wfm
version: 0.5.0
brief: Tells what a radio is hearing, with a 21K-parameter model that users can teach
tags:
  - machine learning
  - signal classification
  - spectrum sensing
  - modulation recognition
  - uwb
  - sigmf
author:
  - gr-wfm contributors
copyright_owner:
  - gr-wfm contributors
license: GPL-3.0-or-later
gr_supported_version:
  - "3.10"
description: |-
  Blocks and a command that find signals in a band and name their technology or modulation, or
  judge whether a UWB link has line of sight. A signal of no known class is reported as unknown,
  and a new class can be taught from one recording in seconds.
