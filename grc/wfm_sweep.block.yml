id: wfm_sweep
label: WFM Sweep
category: '[WFM]'
flags: [python]

parameters:
- id: first
  label: First (Hz)
  dtype: real
  default: 2.41e9
- id: last
  label: Last (Hz)
  dtype: real
  default: 2.474e9
- id: step
  label: Step (Hz)
  dtype: real
  default: 16e6
- id: dwell
  label: Least Dwell (s)
  dtype: real
  default: '0.1'
- id: lo_offset
  label: USRP LO Offset (Hz)
  dtype: real
  default: '0'
  category: Advanced
  hide: part

inputs:
- domain: message
  id: tick
  optional: false

outputs:
- domain: message
  id: command
  optional: true

asserts:
- ${ 0 < first <= last }
- ${ step > 0 }
- ${ dwell >= 0 }

templates:
  imports: from gnuradio import wfm
  make: wfm.sweep(${first}, ${last}, ${step}, ${dwell}, ${lo_offset})

documentation: |
  Sends the next frequency to a USRP or Soapy source at each tick, as from a Message Strobe. Start
  the radio at the first frequency.

  Connect command to the scanner or recognizer as well. Without that, all WFM blocks in the
  flowgraph that are tuned within the range follow the sweep. A tick is passed over until they have
  read Least Dwell seconds of the settled frequency.

file_format: 1
