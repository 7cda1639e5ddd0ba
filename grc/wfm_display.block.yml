id: wfm_display
label: WFM QT Display
category: '[WFM]'
flags: [python, need_qt_gui]

parameters:
- id: samp_rate
  label: Sample Rate (Hz)
  dtype: real
  default: samp_rate
- id: center_freq
  label: Center Frequency (Hz)
  dtype: real
  default: '0'
  hide: ${ 'none' if center_freq else 'part' }
- id: seconds
  label: History (s)
  dtype: real
  default: '1'
- id: gui_hint
  label: GUI Hint
  dtype: gui_hint
  hide: part

inputs:
- domain: stream
  dtype: complex
- domain: message
  id: events
  optional: true

asserts:
- ${ samp_rate >= 1 }
- ${ seconds > 0 }

templates:
  imports: from gnuradio import wfm
  make: |-
    wfm.display(${samp_rate}, ${center_freq}, ${seconds})
    ${gui_hint() % ('self.%s.widget' % id)}
  callbacks:
  - set_samp_rate(${samp_rate})
  - set_center_freq(${center_freq})

documentation: |
  A waterfall with a labelled box on each signal, beside a list of the latest events. Connect the
  same stream as the Scanner or Recognizer gets, and its events.

file_format: 1
