package kith.platform.dynamodb;

import kith.platform.error.ApiException;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.TransactionConflictException;
import software.amazon.awssdk.services.dynamodb.model.TransactionInProgressException;

/** Distinguishes transient AWS failures from permanent ones. */
public final class AwsExceptionTranslator {
    private AwsExceptionTranslator() {}

    /**
     * Returns a 503 exception for a timeout, throttling or server error. Any other {@code exception} indicates a bug or
     * misconfiguration and is returned unchanged.
     */
    public static RuntimeException translateException(String serviceName, SdkException exception) {
        boolean isTransient = !(exception instanceof AwsServiceException serviceException)
                || serviceException.isThrottlingException()
                || serviceException.statusCode() >= 500
                || serviceException instanceof TransactionInProgressException
                || serviceException instanceof TransactionConflictException;
        return isTransient ? ApiException.createUnavailableError(serviceName, exception) : exception;
    }
}
