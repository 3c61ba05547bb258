package store

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/json"
)

// SealKeyFile holds the key of the secrets in the database. It is apart from it, so that a backup gives none away.
const SealKeyFile = "channel-secret"

// Seal encrypts a value with the home's key. Call it in a transaction, so that only one process makes the key.
func Seal(home string, value any) ([]byte, error) {
	box, err := sealCipher(KeepSecret(home, SealKeyFile))
	if err != nil {
		return nil, err
	}
	plain, err := json.Marshal(value)
	return box.Seal(nil, nil, plain, nil), err
}

// Unseal decrypts what Seal gave, into a pointer.
func Unseal(home string, sealed []byte, value any) error {
	box, err := sealCipher(ReadSecret(home, SealKeyFile))
	if err != nil {
		return err
	}
	plain, err := box.Open(nil, nil, sealed, nil)
	if err != nil {
		return err
	}
	return json.Unmarshal(plain, value)
}

func sealCipher(secret string, err error) (cipher.AEAD, error) {
	if err != nil {
		return nil, err
	}
	key := sha256.Sum256([]byte(secret))
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}
