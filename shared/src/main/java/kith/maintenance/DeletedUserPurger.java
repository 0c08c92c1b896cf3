package kith.maintenance;

import java.util.List;
import kith.platform.Feature;
import kith.platform.id.UserId;
import kith.platform.job.Job;
import kith.platform.job.PurgeStep;
import org.jspecify.annotations.Nullable;

/** Runs the purge steps of every feature for a deleted user, whose id is the job id. */
public final class DeletedUserPurger implements Job {
    private final List<PurgeStep> steps;

    public DeletedUserPurger(List<Feature> features) {
        steps = features.stream()
                .flatMap(feature -> feature.createPurgeSteps().stream())
                .toList();
    }

    @Override
    public boolean handlesJobId(String jobId) {
        return UserId.parse(jobId).isPresent();
    }

    @Override
    public Progress runStep(String jobId, @Nullable String cursor) {
        boolean isComplete = true;
        for (PurgeStep step : steps) {
            isComplete &= step.purgeNextBatch(UserId.of(jobId));
        }
        return new Progress(isComplete, null, 0, List.of());
    }
}
