"""Server reflection, for grpcurl and similar tools."""

import grpc
from grpc_reflection.v1alpha import reflection
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest, ServerReflectionResponse

from liarsdice_server.service.registry import SERVICE
from liarsdice_server.transport.grpc.health import HEALTH

# The two versions have the same messages, and some tools know only one.
_VERSIONS = ("grpc.reflection.v1.ServerReflection", reflection.SERVICE_NAME)


def reflection_handlers() -> list[grpc.GenericRpcHandler]:
    servicer = reflection.aio.ReflectionServicer([SERVICE, HEALTH, reflection.SERVICE_NAME])
    method = grpc.stream_stream_rpc_method_handler(
        servicer.ServerReflectionInfo,
        ServerReflectionRequest.FromString,
        ServerReflectionResponse.SerializeToString,
    )
    return [
        grpc.method_handlers_generic_handler(version, {"ServerReflectionInfo": method})
        for version in _VERSIONS
    ]
