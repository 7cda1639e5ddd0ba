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
- id: model
  label: Model to Teach
  dtype: string
  default: technology
  category: Selection
  hide: part
- id: teach_file
  label: Teach Into
  dtype: file_save
  default: taught.onnx
  category: Selection
  hide: part
- id: folder
  label: Save Into Folder
  dtype: string
  default: signals
  category: Selection
  hide: part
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

outputs:
- domain: message
  id: tune
  optional: true
- domain: message
  id: command
  optional: true

asserts:
- ${ samp_rate >= 1 }
- ${ seconds > 0 }

templates:
  imports: from gnuradio import wfm
  make: |-
    wfm.display(${samp_rate}, ${center_freq}, ${seconds}, ${model}, ${teach_file}, ${folder})
    ${gui_hint() % ('self.%s.widget' % id)}
  callbacks:
  - set_samp_rate(${samp_rate})
  - set_center_freq(${center_freq})

documentation: |
  A spectrum and a waterfall with a labelled box on each signal, beside a row for each emitter.
  Connect the same stream as the Scanner or Recognizer gets, and its events. The wheel zooms, and a
  double click shows the whole band. Click a box or a row to select a signal.

  Teach adds it to the model in Teach Into, which starts as Model to Teach (a name or a file).
  Connect command to the Scanner's or Recognizer's, which then goes on with that model.

  Save writes it as SigMF, filtered and centred.

  Tune sends its frequency from tune. Connect that to a radio's command or cmd port to retune it, or
  to a Channel's steer port.

file_format: 1
