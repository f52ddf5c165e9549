package liarsdice

import io.grpc.ChannelCredentials
import io.grpc.InsecureChannelCredentials
import io.grpc.Metadata
import io.grpc.StatusException
import io.grpc.okhttp.OkHttpChannelBuilder
import kotlinx.coroutines.Job
import kotlinx.coroutines.withTimeoutOrNull
import liarsdice.v1.GameServiceGrpcKt.GameServiceCoroutineStub
import java.util.UUID
import java.util.concurrent.TimeUnit

/** The gRPC channel and the retry settings that a client and its games share. */
internal class Connection(address: String, tls: ChannelCredentials?, val retry: Retry) {
    private val channel = OkHttpChannelBuilder
        .forTarget(address, tls ?: InsecureChannelCredentials.create())
        // Keepalive drops a dead connection before a watch on it times out and reconnects.
        .keepAliveTime(30, TimeUnit.SECONDS)
        .keepAliveTimeout(20, TimeUnit.SECONDS)
        // One Multiplex message can hold the histories of many games.
        .maxInboundMessageSize(Int.MAX_VALUE)
        .build()
    private val open = Job()
    val stub = GameServiceCoroutineStub(channel)

    /** Sends a request, retrying until it gets a definite response or runs out of attempts. */
    suspend fun <Reply> call(
        credential: String,
        retriesRefusals: Boolean = true,
        send: suspend GameServiceCoroutineStub.(Metadata) -> Reply,
    ): Reply {
        val backoff = Backoff(retry, retry.attempts, retriesRefusals)
        val timeout = retry.timeout.inWholeMilliseconds
        while (true) {
            try {
                return stub
                    .withDeadlineAfter(timeout, TimeUnit.MILLISECONDS)
                    .send(authorization(credential))
            } catch (error: StatusException) {
                waitAfter(backoff, error)
            }
        }
    }

    /** Sleeps until the next attempt, or throws if the error is final. */
    suspend fun waitAfter(backoff: Backoff, error: StatusException) {
        checkOpen()
        withTimeoutOrNull(backoff.delayAfter(LiarsDiceException(error))) { open.join() }
        checkOpen()
        // gRPC's default reconnect backoff grows to two minutes, which outlasts every retry.
        channel.resetConnectBackoff()
    }

    fun close() {
        open.complete()
        channel.shutdownNow()
    }

    private fun checkOpen() = check(open.isActive) { "the client is closed" }
}

internal fun header(name: String) = Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER)

internal fun authorization(credential: String) = Metadata().apply {
    if (credential.isNotEmpty()) put(header("authorization"), "Bearer $credential")
}

/** Strips the whitespace and byte-order mark that a credential file may have. */
internal fun cleanCredential(credential: String): String {
    val clean = credential.removePrefix("\uFEFF").trim()
    require(clean.all { it in ' '..'~' }) { "a credential is one line of ASCII text" }
    return clean
}

internal fun ensureRequestId(requestId: String) = requestId.ifEmpty { UUID.randomUUID().toString() }
