# Builds one shared object for each library, which the benchmark loads. Apart like this, two
# versions of a library can run in one process. `../install` fetches the libraries.
TOOLS := $(abspath ../../../target/tools)
OUT := $(abspath ../../../target/peers)
CONDA := $(TOOLS)/peers-conda

debian = $(shell pkg-config --cflags --libs $(1))
conda = -isystem $(CONDA)/include $(CONDA)/lib/$(1) -Wl,-rpath,$(CONDA)/lib

all:

# Takes the name in LIBRARIES of ../src/native.rs, the adapter, and the flags that find the library.
define library
all: $(OUT)/$(1).so
$(OUT)/$(1).so: $(2).cpp peer.cpp peer.h Makefile
	mkdir -p $(OUT)
	$(CXX) -std=c++23 -O2 -w -shared -fPIC -Wl,--exclude-libs,ALL -o $$@ $(2).cpp peer.cpp $(3)
endef

$(eval $(call library,libgcrypt-1.11,gcrypt,-I$(TOOLS)/libgcrypt-1.11/include $(TOOLS)/libgcrypt-1.11/lib/libgcrypt.a $(call conda,libgpg-error.so)))
$(eval $(call library,libgcrypt-1.10,gcrypt,$(call debian,libgcrypt)))
$(eval $(call library,Crypto++-8.9,cryptopp,$(call conda,libcryptopp.a)))
$(eval $(call library,Crypto++-8.7,cryptopp,$(call debian,libcrypto++)))
$(eval $(call library,Botan-3.13,botan,-I$(TOOLS)/botan-3.13/include/botan-3 $(TOOLS)/botan-3.13/lib/libbotan-3.a))
$(eval $(call library,Botan-2.19,botan,$(call debian,botan-2)))
$(eval $(call library,libsodium,sodium,$(call debian,libsodium)))
$(eval $(call library,nettle,nettle,$(call debian,nettle)))
