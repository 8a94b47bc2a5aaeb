#pragma once

#include <dunlin/api/agent.hpp>
#include <dunlin/api/averaging.hpp>
#include <dunlin/api/denoising.hpp>
#include <dunlin/api/learning.hpp>
#include <dunlin/api/minimization.hpp>
#include <dunlin/api/prediction.hpp>
#include <dunlin/api/recording.hpp>
#include <dunlin/api/stepping.hpp>
#include <dunlin/api/training.hpp>
#include <dunlin/io/dataset.hpp>
