package kith.bench.load;

import java.util.List;
import java.util.SplittableRandom;

/**
 * Seeded sampler that selects rank r with probability proportional to 1/r, which models user popularity in a social
 * application.
 */
public final class ZipfSampler {
    private final SplittableRandom random = new SplittableRandom(1);

    public int sampleIndex(int bound) {
        return (int) Math.pow(bound + 1, random.nextDouble()) - 1;
    }

    public <T> T sampleElement(List<T> rankedElements) {
        return rankedElements.get(sampleIndex(rankedElements.size()));
    }
}
