id: wfm_event_log
label: WFM Event Log
category: '[WFM]'
flags: [python]

parameters:
- id: path
  label: File
  dtype: file_save
  default: events.jsonl

inputs:
- domain: message
  id: events
  optional: false

asserts:
- ${ len(path) > 0 }

templates:
  imports: from gnuradio import wfm
  make: wfm.event_log(${path})

documentation: |
  Appends each event to a file: CSV if the name ends in .csv, else JSON Lines.

file_format: 1
