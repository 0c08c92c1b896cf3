package kith.platform.audit;

import static java.util.Objects.requireNonNull;

import java.util.List;
import kith.platform.dynamodb.TransactionWrite;

/** Whether a reconciler repairs discrepancies or only reports them. */
public enum ReconcileMode {
    REPORT,
    REPAIR;

    /**
     * Returns the writes to commit for a repair. In {@code REPORT} mode, these are only the conditions of {@code
     * repairWrites}, which confirm that the discrepancy is not caused by a concurrent write between two reads.
     */
    public List<TransactionWrite> selectWrites(List<TransactionWrite> repairWrites) {
        return isRepairEnabled()
                ? repairWrites
                : repairWrites.stream()
                        .filter(write -> write.condition() != null)
                        .map(write -> TransactionWrite.createConditionCheck(write.key())
                                .addCondition(requireNonNull(write.condition())))
                        .toList();
    }

    public boolean isRepairEnabled() {
        return this == REPAIR;
    }
}
