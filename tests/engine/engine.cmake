# It links the engine alone, so it fails to build if that comes to need nng, msgpack or the daemon.
set_property(TARGET engine_test PROPERTY LINK_LIBRARIES isobake_engine PkgConfig::CMOCKA)
