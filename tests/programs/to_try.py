"""Small programs of the kinds that `warpscope try` edits. Each prints the settings that it finds itself under.

python to_try.py CASE [STEPS]
"""

import os
import sys
import time

import torch
import torch.nn.attention
from torch.utils.data import DataLoader

STEPS = int(sys.argv[2]) if len(sys.argv) > 2 else 10**9
seen = {}
torch.backends.cuda.enable_cudnn_sdp(True)


class Samples(torch.utils.data.Dataset):
    """Slow to load, without using a core."""

    def __len__(self):
        return 10**5

    def __getitem__(self, index):
        time.sleep(0.01)
        return torch.full((3, 4, 4), index % 5 / 5)


class SelfAttention(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.convolution = torch.nn.Conv2d(3, 4, 3)

    def forward(self, images):
        features = self.convolution(images)
        if not torch.compiler.is_compiling():
            seen.update(computes_in=features.dtype, weights=self.convolution.weight.dtype,
                        channels_last=not self.convolution.weight.is_contiguous())
            if hasattr(torch._C, "_get_sdp_priority_order"):
                seen["first_attention"] = torch.nn.attention.SDPBackend(torch._C._get_sdp_priority_order()[0]).name
        return features.float().square().mean()


def train(model, step=None):
    optimizer = torch.optim.Adam([{"params": []}, {"params": model.parameters()}],
                                 lr=1e-3, foreach=True,  # A comment, (with brackets).
                                 )
    with torch.no_grad():
        model(torch.ones(1, 3, 4, 4))
    loader = DataLoader(Samples(), batch_size=2, num_workers=0)
    for index, images in zip(range(STEPS), loader):
        optimizer.zero_grad()
        loss = (step or model)(
            images)
        loss.backward()
        optimizer.step()
        misbehave(index, optimizer)
    seen.update(fused=optimizer.defaults["fused"], workers=loader.num_workers, pins=loader.pin_memory,
                compiled=model._compiled_call_impl is not None)


def misbehave(index, optimizer):
    if sys.argv[1] == "delicate" and index == 2:
        if torch.backends.cudnn.benchmark:
            raise torch.cuda.OutOfMemoryError("a secret in a message")
        if optimizer.defaults["fused"]:
            time.sleep(1000)
        if not torch.backends.cuda.cudnn_sdp_enabled():
            optimizer.param_groups[1]["params"][0].data.fill_(float("nan"))


def infer():
    for size in (2, 3):
        model = SelfAttention()
        with torch.no_grad():
            for _ in range(STEPS):
                model(torch.ones(size, 3, 4, 4))


def by_hand():
    model = SelfAttention()
    options = {"num_workers": 0, "pin_memory": False}
    loader = DataLoader(Samples(), **options)
    for _, images in zip(range(STEPS), loader):
        model(images).backward()
    seen["pins"] = loader.pin_memory


def language_model():
    from transformers import LlamaConfig, LlamaForCausalLM
    return LlamaForCausalLM(LlamaConfig(hidden_size=16, intermediate_size=16, num_hidden_layers=1,
                                        num_attention_heads=2, vocab_size=32, eos_token_id=None))


def generate():
    result = language_model().generate(torch.ones(1, 2, dtype=torch.long), max_new_tokens=STEPS,
                                       return_dict_in_generate=True)
    seen["cache"] = type(result.past_key_values).__name__


def hugging_face():
    import transformers
    rows = [{"input_ids": [1, 2, 3], "labels": [1, 2, 3]}] * 64
    arguments = transformers.TrainingArguments("out", max_steps=STEPS, use_cpu=True, optim="adamw_torch")
    transformers.Trainer(language_model(), arguments, train_dataset=rows).train()
    seen.update(bf16=arguments.bf16, workers=arguments.dataloader_num_workers, optim=arguments.optim.value)


def lightning():
    import lightning

    class Task(lightning.LightningModule):
        def __init__(self):
            super().__init__()
            self.net = SelfAttention()

        def training_step(self, images): return self.net(images)

        def configure_optimizers(self): return torch.optim.SGD(self.parameters(), 0.1)

    lightning.Trainer(max_steps=STEPS, logger=False, enable_checkpointing=False).fit(Task(), DataLoader(Samples()))


if __name__ == "__main__":
    if sys.argv[1] in ("train", "delicate"):
        train(SelfAttention())
    elif sys.argv[1] == "compiled":
        net = SelfAttention()
        train(net, torch.compile(lambda images: net(images), backend="eager", fullgraph=True))
    else:
        globals()[sys.argv[1]]()
    seen.update(precision=torch.get_float32_matmul_precision(), cudnn_attention=torch.backends.cuda.cudnn_sdp_enabled(),
                benchmark=torch.backends.cudnn.benchmark, frozen=sys.modules["gc"].get_freeze_count() > 1000,
                allocator=os.environ.get("PYTORCH_CUDA_ALLOC_CONF"))
    print("".join(f"[{name}={value}]" for name, value in seen.items()))
