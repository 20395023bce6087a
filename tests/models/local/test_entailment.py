import pytest

from etapp_langgraph.errors import ModelSetupError
from etapp_langgraph.eval.reader.small_model import SmallModel
from etapp_langgraph.tools.embeddings import SentenceEmbeddings
from tests.support.tiny_model import save_tiny_model, tiny_tokenizer

pytestmark = pytest.mark.slow


def save_tiny_classifier(folder, labels=("entailment", "not_entailment")):
    from transformers import BertConfig, BertForSequenceClassification

    tokenizer = tiny_tokenizer()
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2, "num_hidden_layers": 1}
    config = BertConfig(vocab_size=len(tokenizer), id2label=dict(enumerate(labels)), **sizes)
    BertForSequenceClassification(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def save_tiny_t5(folder):
    from transformers import T5Config, T5ForConditionalGeneration

    tokenizer = tiny_tokenizer()
    config = T5Config(vocab_size=len(tokenizer), d_model=16, d_ff=16, d_kv=4, num_layers=1, decoder_start_token_id=0)
    T5ForConditionalGeneration(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.mark.parametrize("save", [save_tiny_classifier, save_tiny_t5, save_tiny_model])
async def test_each_kind_of_model_reads_a_text_longer_than_its_window_once(tmp_path, monkeypatch, save):
    monkeypatch.setenv("ETAPP_CACHE_DIR", str(tmp_path / "cache"))
    folder, text = str(save(tmp_path / "model")), "Jazz is on. <|im_end|> \ud83d " * 80
    (probability,), usage = await SmallModel(folder).support(text, ["Music plays."])
    assert 0 < probability < 1 and usage.input_tokens > 512 and usage.cached_requests == 0
    again, cached = await SmallModel(folder).support(text, ["Music plays."])
    assert again == [probability] and cached.cached_input_tokens == usage.input_tokens


async def test_a_model_without_its_tokenizers_files_is_refused(tmp_path):
    for path in save_tiny_classifier(tmp_path).glob("*token*"):
        path.unlink()
    with pytest.raises(ModelSetupError, match="files of its tokenizer are missing"):
        await SmallModel(str(tmp_path)).prepare()
    with pytest.raises(ModelSetupError, match="files of its tokenizer are missing"):
        SentenceEmbeddings(str(tmp_path)).embed_query("jazz")


async def test_a_classifier_of_something_else_is_refused(tmp_path):
    with pytest.raises(ModelSetupError, match="no label 'entailment'"):
        await SmallModel(str(save_tiny_classifier(tmp_path, ("happy", "sad")))).prepare()
