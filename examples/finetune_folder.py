"""Fine-tune a model on a folder that holds a folder of recordings for each label.

Usage: finetune_folder.py FOLDER OUT.onnx
"""

import sys

from gnuradio.wfm import train

folder, output = sys.argv[1:]
train.finetune(train.load_recipe("custom").with_data([folder]), output)
evaluation, rows = train.evaluate(output, [folder])
print(f"On {rows}: {evaluation.per_class()}")
