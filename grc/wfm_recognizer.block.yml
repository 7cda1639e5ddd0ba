id: wfm_recognizer
label: WFM Recognizer
category: '[WFM]'
flags: [python]

parameters:
- id: model
  label: Model
  dtype: enum
  options: [technology, short-range, long-range, modulation, paper, file]
  option_labels: [Technology, Short-range, Long-range, Modulation, Paper, From a file]
- id: model_file
  label: Model File
  dtype: file_open
  default: ''
  hide: ${ 'none' if model == 'file' else 'all' }
- id: samp_rate
  label: Sample Rate (Hz)
  dtype: real
  default: samp_rate
- id: center_freq
  label: Center Frequency (Hz)
  dtype: real
  default: '0'
  hide: ${ 'none' if center_freq else 'part' }
- id: teach_file
  label: Save Lessons To
  dtype: file_save
  default: taught.onnx
  category: Advanced
  hide: part
- id: update_interval
  label: Update Interval (s)
  dtype: real
  default: '0'
  category: Advanced
  hide: part
- id: settling
  label: Settling Time (s)
  dtype: raw
  default: None
  category: Advanced
  hide: part
- id: sensor
  label: Sensor Name
  dtype: string
  default: ''
  category: Advanced
  hide: part
- id: provider
  label: Execution Provider
  dtype: string
  default: cpu
  options: [cpu, cuda, tensorrt]
  option_labels: [CPU, CUDA, TensorRT]
  category: Advanced
  hide: part

inputs:
- domain: stream
  dtype: complex
- domain: message
  id: command
  optional: true

outputs:
- domain: message
  id: events
  optional: true
- domain: message
  id: label
  optional: true
- domain: message
  id: status
  optional: true

asserts:
- ${ model != 'file' or __import__('os').path.isfile(__import__('os').path.expanduser(model_file)) }
- ${ samp_rate == 0 or 1 <= samp_rate <= 1e12 }
- ${ update_interval >= 0 }
- ${ settling is None or settling >= 0 }

templates:
  imports: from gnuradio import wfm
  make: |-
    wfm.recognizer(
        ${ model_file if model == 'file' else repr(str(model)) },
        samp_rate=${samp_rate},
        center_freq=${center_freq},
        update_interval=${update_interval},
        settling=${settling},
        teach_file=${teach_file},
        sensor=${sensor},
        provider=${provider},
    )
  callbacks:
  - set_samp_rate(${samp_rate})
  - set_center_freq(${center_freq})
  - set_model(${ model_file if model == 'file' else repr(str(model)) })

documentation: |
  Names the one signal that the band holds at a time. For several at once, use WFM Scanner.

  Sample Rate: 0 if it is unknown. Center Frequency: 0 if it is unknown. The rx_rate, rx_freq and
  rx_time tags of a radio override both. Settling Time: how much is skipped after a retune; None
  allows for what the driver of a USRP, an RTL-SDR or a HackRF still holds of the old frequency.

  Update Interval: how often a continuous signal is reported; 0 leaves it to the model.

  events: a dictionary for each signal, with id, label, family, confidence, sample_start,
  sample_count, power_db and measurements such as symbol_rate. label: the latest label as a pair, for a QT GUI Message Edit Box. status: whether a
  command worked.

  command: (model . FILE) swaps the model. (teach . LABEL) learns the next two seconds as that
  label, and saves the model. A QT GUI Msg Push Button can send either. (freq . HZ) says that the
  radio was retuned.

file_format: 1
