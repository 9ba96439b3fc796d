#pragma once

#include "core/ranking/feature_extractor.h"

namespace carl {

/// Whether a seed is a text on a subject that the model's texts do not cover: its words are rare in their
/// titles, no one text has much of it, and its words and its vector find different texts.
/// docs/method/ranking.md gives the rule.
bool is_off_topic(const FeatureExtractor& extractor);

}  // namespace carl
