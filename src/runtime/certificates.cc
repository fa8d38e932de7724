#include "runtime/certificates.h"

#include <memory>

#include <arpa/inet.h>
#include <openssl/bn.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

namespace stowage::runtime {
namespace {

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

bool AddExtension(X509* certificate, int nid, const std::string& value) {
  X509V3_CTX context{};
  X509V3_set_ctx(&context, certificate, certificate, nullptr, nullptr, 0);
  const Owned<X509_EXTENSION> extension(X509V3_EXT_conf_nid(nullptr, &context, nid, value.c_str()),
                                        &X509_EXTENSION_free);
  return extension && X509_add_ext(certificate, extension.get(), -1) == 1;
}

std::string AlternativeNames(const std::vector<std::string>& hosts) {
  std::string names = "DNS:localhost,IP:127.0.0.1,IP:::1";
  for (const std::string& host : hosts) {
    in6_addr ignored{};
    const bool address = inet_pton(AF_INET, host.c_str(), &ignored) == 1 ||
                         inet_pton(AF_INET6, host.c_str(), &ignored) == 1;
    names += (address ? ",IP:" : ",DNS:") + host;
  }
  return names;
}

bool FillIn(X509* certificate, const std::string& common_name) {
  constexpr long kDay = 24 * 60 * 60;
  const Owned<BIGNUM> serial(BN_new(), &BN_free);
  X509_NAME* name = X509_get_subject_name(certificate);
  const auto* text = reinterpret_cast<const unsigned char*>(common_name.c_str());
  return X509_set_version(certificate, X509_VERSION_3) == 1 &&
         BN_rand(serial.get(), 127, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) == 1 &&
         BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(certificate)) != nullptr &&
         X509_gmtime_adj(X509_getm_notBefore(certificate), -kDay) != nullptr &&
         X509_gmtime_adj(X509_getm_notAfter(certificate), 3650 * kDay) != nullptr &&
         X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_UTF8, text, -1, -1, 0) == 1 &&
         X509_set_issuer_name(certificate, name) == 1;
}

template <typename Write>
std::string ToPem(Write write) {
  const Owned<BIO> memory(BIO_new(BIO_s_mem()), &BIO_free_all);
  write(memory.get());
  char* data = nullptr;
  const long size = BIO_get_mem_data(memory.get(), &data);
  return std::string(data, size);
}

}  // namespace

Result<KeyPair> IssueCertificate(const std::vector<std::string>& hosts,
                                 const std::string& common_name) {
  const Owned<EVP_PKEY> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), &EVP_PKEY_free);
  const Owned<X509> owner(X509_new(), &X509_free);
  X509* certificate = owner.get();
  const bool issued =
      key && FillIn(certificate, common_name) && X509_set_pubkey(certificate, key.get()) == 1 &&
      AddExtension(certificate, NID_basic_constraints, "critical,CA:TRUE") &&
      AddExtension(certificate, NID_key_usage, "critical,digitalSignature,keyCertSign") &&
      AddExtension(certificate, NID_subject_key_identifier, "hash") &&
      AddExtension(certificate, NID_subject_alt_name, AlternativeNames(hosts)) &&
      X509_sign(certificate, key.get(), EVP_sha256()) > 0;
  if (!issued) return Failure("cannot issue a certificate for " + AlternativeNames(hosts));
  return KeyPair{ToPem([&](BIO* out) { PEM_write_bio_X509(out, certificate); }),
                 ToPem([&](BIO* out) {
                   PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
                 })};
}

bool CertificateNames(const std::string& certificate, const std::string& host) {
  const Owned<BIO> text(BIO_new_mem_buf(certificate.c_str(), -1), &BIO_free_all);
  const Owned<X509> parsed(PEM_read_bio_X509(text.get(), nullptr, nullptr, nullptr), &X509_free);
  return parsed && X509_check_host(parsed.get(), host.data(), host.size(), 0, nullptr) == 1;
}

}  // namespace stowage::runtime
